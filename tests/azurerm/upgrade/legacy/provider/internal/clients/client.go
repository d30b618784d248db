package clients

import (
	"example.com/provider/internal/common"
	shop "example.com/provider/internal/services/shop/client"
)

type Client struct {
	Shop *shop.Client
}

func (client *Client) Build(o *common.ClientOptions) (err error) {
	client.Shop = shop.NewClient(o)
	return nil
}
