package client

import "github.com/jackofallops/kermit/sdk/shop/2019-01-01/shop"

type Client struct {
	Carts *shop.CartsClient
}
