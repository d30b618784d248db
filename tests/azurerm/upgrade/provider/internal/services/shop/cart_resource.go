package shop

import (
	"context"

	"example.com/provider/internal/clients"
	"example.com/provider/internal/tf/pluginsdk"
	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/shop/2020-01-01/carts"
)

var allowed = map[string][]string{
	"size": carts.PossibleValuesForSize(),
}

var defaults = map[string]interface{}{
	"size":   string(carts.SizeSmall),
	"wheels": int(carts.WheelsFour),
}

func resourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceCartCreate,
		Read:   resourceCartRead,
		Delete: resourceCartDelete,
	}
}

func idOf(d Data) carts.CartId {
	return carts.NewCartID(d.Get("name").(string))
}

func resourceCartCreate(ctx context.Context, d Data, meta *clients.Client) error {
	client := meta.Shop.Trolleys
	payload := carts.Cart{
		Location: pointer.To(d.Get("location").(string)),
		Basket:   expandBasket(d),
	}
	payload.Properties.Owner = d.Get("owner").(string)
	payload.Properties.Size = pointer.ToEnum[carts.Size](d.Get("size").(string))

	coupon := d.Get("coupon_code").(string)
	payload.Properties.Coupon = &coupon

	if err := client.CreateThenPoll(ctx, idOf(d), payload); err != nil {
		return err
	}
	if _, err := client.Update(ctx, idOf(d), carts.CartChange{Basket: expandBasket(d)}); err != nil {
		return err
	}
	return nil
}

func expandBasket(d Data) *carts.Basket {
	return &carts.Basket{
		Handles: pointer.To(int64(2)),
		Colour:  d.Get("colour").(string),
	}
}

func resourceCartRead(ctx context.Context, d Data, meta *clients.Client) error {
	id, err := carts.ParseCartID(d.Get("id").(string))
	if err != nil {
		return err
	}
	d.Set("name", id.CartName)

	history, err := meta.Shop.Trolleys.History(ctx, *id)
	if history.Model != nil && history.Model.Value != nil {
		for _, cart := range *history.Model.Value {
			if cart.Location != nil {
				d.Set("location", *cart.Location)
			}
			d.Set("coupon_code", pointer.From(cart.Properties.Coupon))
		}
	}
	return err
}

func resourceCartDelete(ctx context.Context, d Data, meta *clients.Client) error {
	if _, err := meta.Shop.Trolleys.Delete(ctx, idOf(d)); err != nil {
		return err
	}
	return nil
}
