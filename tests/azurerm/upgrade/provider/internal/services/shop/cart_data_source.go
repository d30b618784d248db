package shop

import (
	"context"

	"example.com/provider/internal/clients"
	"example.com/provider/internal/tf/pluginsdk"
)

func dataSourceCart() *pluginsdk.Resource {
	return &pluginsdk.Resource{Read: dataSourceCartRead}
}

// This file imports nothing of the SDK.
func dataSourceCartRead(ctx context.Context, d Data, meta *clients.Client) error {
	resp, err := meta.Shop.Trolleys.Get(ctx, idOf(d))
	if model := resp.Model; model != nil {
		d.Set("owner", model.Properties.Owner)
	}
	return err
}
