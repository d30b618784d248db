package carts

type CartsClient struct {
	Client *string
}

func NewCartsClientWithBaseURI(api string) (*CartsClient, error) {
	return &CartsClient{Client: &api}, nil
}
