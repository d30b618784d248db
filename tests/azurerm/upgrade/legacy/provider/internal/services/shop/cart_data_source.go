package shop

import (
	"context"

	"example.com/provider/internal/clients"
	"example.com/provider/internal/tf/pluginsdk"
)

func dataSourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{Read: dataSourceCartRead}
}

func dataSourceCartRead(ctx context.Context, d Data, meta *clients.Client) error {
	resp, err := meta.Shop.Trolleys.Get(ctx, d.Get("name").(string), "")
	d.Set("location", resp.Location)
	return err
}
