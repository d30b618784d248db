package odd

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/logic/2019-05-01/integrationaccountschemas"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceSchema() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceSchemaWrite,
		Read:   resourceSchemaRead,
		Update: resourceSchemaUpdate,

		Schema: map[string]*pluginsdk.Schema{
			"content": {
				Type:     pluginsdk.TypeString,
				Optional: true,
			},
		},
	}
}

func resourceSchemaWrite(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Schemas
	ctx := context.Background()

	payload := integrationaccountschemas.IntegrationAccountSchema{}
	payload.Properties.Content = pointer.To(d.Get("content").(string))

	_, err := client.CreateOrUpdate(ctx, integrationaccountschemas.NewSchemaID("s", "g", "a", "n"), payload)
	return err
}

func resourceSchemaUpdate(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Schemas
	ctx := context.Background()

	id := integrationaccountschemas.NewSchemaID("s", "g", "a", "n")
	resp, err := client.Get(ctx, id)
	if err != nil {
		return err
	}

	payload := *resp.Model

	if d.Get("content").(string) == "" {
		payload.Properties.ContentType = nil
		_, err = client.CreateOrUpdate(ctx, id, payload)
	} else {
		_, err = client.CreateOrUpdate(ctx, id, payload)
	}

	return err
}

func resourceSchemaRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Schemas
	ctx := context.Background()

	resp, err := client.Get(ctx, integrationaccountschemas.NewSchemaID("s", "g", "a", "n"))
	if err != nil {
		return err
	}

	if model := resp.Model; model != nil {
		d.Set("content", pointer.From(model.Properties.Content))
	}

	return nil
}
