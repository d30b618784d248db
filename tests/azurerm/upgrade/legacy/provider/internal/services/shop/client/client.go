package client

import (
	"example.com/provider/internal/common"
	"github.com/Azure/azure-sdk-for-go/services/shop/mgmt/2019-01-01/shop"
)

type Client struct {
	Trolleys *shop.CartsClient
	Wagons   *shop.WagonsClient
}

func NewClient(o *common.ClientOptions) *Client {
	trolleys := shop.NewCartsClientWithBaseURI(o.ResourceManagerEndpoint, o.SubscriptionId)
	o.ConfigureClient(&trolleys.Client, o.ResourceManagerAuthorizer)

	return &Client{
		Trolleys: &trolleys,
	}
}
