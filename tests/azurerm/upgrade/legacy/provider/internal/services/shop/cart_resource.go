package shop

import (
	"context"

	"example.com/provider/internal/clients"
	"example.com/provider/internal/tf/pluginsdk"
	"github.com/Azure/azure-sdk-for-go/services/shop/mgmt/2019-01-01/shop"
	"github.com/hashicorp/go-azure-helpers/lang/pointer"
)

func resourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{Create: resourceCartCreate}
}

func resourceCartCreate(ctx context.Context, d Data, meta *clients.Client) error {
	client := meta.Shop.Trolleys
	payload := shop.Cart{
		Details: &shop.Details{Owner: pointer.To(d.Get("owner").(string))},
		Basket:  &shop.Basket{Handles: pointer.To(int32(d.Get("handles").(int)))},
	}
	payload.Size = shop.Volume(d.Get("size").(string))

	future, err := client.Create(ctx, d.Get("name").(string), payload)
	if err != nil {
		return err
	}

	if err = future.WaitForCompletionRef(ctx, client.Client); err != nil {
		return err
	}

	return nil
}
