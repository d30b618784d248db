package client

import (
	"github.com/hashicorp/go-azure-sdk/resource-manager/shop/2020-01-01/carts"
)

type Client struct {
	Trolleys *carts.CartsClient
}

func NewClient() (*Client, error) {
	trolleys, err := carts.NewCartsClientWithBaseURI("")
	return &Client{Trolleys: trolleys}, err
}
