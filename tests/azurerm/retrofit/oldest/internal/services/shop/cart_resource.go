package shop

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
	"github.com/jackofallops/kermit/sdk/shop/2019-01-01/shop"
)

func resourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceCartWrite,
		Read:   resourceCartRead,
		Update: resourceCartWrite,

		Schema: map[string]*pluginsdk.Schema{
			"owner": {
				Type:     pluginsdk.TypeString,
				Optional: true,
			},
		},
	}
}

func resourceCartWrite(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Shop.Carts
	ctx := context.Background()

	trolley := &shop.Trolley{
		Owner: pointer.To(d.Get("owner").(string)),
	}
	payload := shop.Cart{Properties: trolley}

	_, err := client.Create(ctx, d.Id(), payload)
	return err
}

func resourceCartRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Shop.Carts
	ctx := context.Background()

	resp, err := client.Get(ctx, d.Id())
	if err != nil {
		return err
	}

	if trolley, ok := resp.Properties.AsTrolley(); ok {
		d.Set("owner", pointer.From(trolley.Owner))
	}

	return nil
}
