package shop_test

import (
	"context"

	"example.com/provider/internal/clients"
	"github.com/hashicorp/go-azure-sdk/resource-manager/shop/2020-01-01/carts"
)

func exists(ctx context.Context, clients *clients.Client) bool {
	_, err := clients.Shop.Trolleys.Get(ctx, carts.NewCartID("test"))
	return err == nil
}
