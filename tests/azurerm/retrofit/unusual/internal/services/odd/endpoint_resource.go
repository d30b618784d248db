package odd

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/digitaltwins/2023-01-31/endpoints"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceEndpoint() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceEndpointWrite,
		Read:   resourceEndpointRead,
		Update: resourceEndpointWrite,

		Schema: map[string]*pluginsdk.Schema{
			"name": {
				Type:     pluginsdk.TypeString,
				Required: true,
				ForceNew: true,
			},

			"uri": {
				Type:     pluginsdk.TypeString,
				Optional: true,
			},
		},
	}
}

func resourceEndpointWrite(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Endpoints
	ctx := context.Background()

	var properties endpoints.DigitalTwinsEndpointResourceProperties
	properties = endpoints.EventHub{
		EndpointUri: pointer.To(d.Get("uri").(string)),
	}
	payload := endpoints.DigitalTwinsEndpointResource{Properties: properties}

	id := endpoints.NewEndpointID("s", "g", "i", d.Get("name").(string))
	if err := client.DigitalTwinsEndpointCreateOrUpdateThenPoll(ctx, id, payload); err != nil {
		return err
	}

	d.SetId(id.ID())
	return nil
}

func resourceEndpointRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Endpoints
	ctx := context.Background()

	id, err := endpoints.ParseEndpointID(d.Id())
	if err != nil {
		return err
	}

	resp, err := client.DigitalTwinsEndpointGet(ctx, *id)
	if err != nil {
		return err
	}

	if model := resp.Model; model != nil {
		if hub, ok := model.Properties.(endpoints.EventHub); ok {
			d.Set("uri", pointer.From(hub.EndpointUri))
		}
	}

	return nil
}
