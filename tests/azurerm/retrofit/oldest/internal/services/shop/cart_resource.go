package shop

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/shop/validate"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/validation"
	"github.com/jackofallops/kermit/sdk/shop/2019-01-01/shop"
)

var mayLeaveShop = map[string]bool{"Guest": true, "Shop": false}

func resourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceCartWrite,
		Read:   resourceCartRead,
		Update: resourceCartWrite,

		Schema: map[string]*pluginsdk.Schema{
			"owner": {
				Type:         pluginsdk.TypeString,
				Optional:     true,
				ValidateFunc: validate.Owner,
			},

			"colour": {
				Type:         pluginsdk.TypeString,
				Optional:     true,
				ValidateFunc: validation.StringInSlice([]string{"Red", "Blue"}, false),
			},

			"metal": {
				Type:         pluginsdk.TypeString,
				Optional:     true,
				ValidateFunc: validation.StringInSlice([]string{"Steel", "Zinc"}, false),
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
	if v, ok := d.GetOk("colour"); ok {
		trolley.Finish = pointer.To(v.(string))
	}
	if v, ok := d.GetOk("metal"); ok {
		trolley.Finish = pointer.To(v.(string))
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
