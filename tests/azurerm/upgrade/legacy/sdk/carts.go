package shop

import (
	"context"
	"net/http"
)

type Response struct {
	*http.Response
}

type Cart struct {
	Response `json:"-"`
	Location *string `json:"location,omitempty"`
	*Details `json:"properties,omitempty"`
	Basket   *Basket `json:"basket,omitempty"`
}

type Details struct {
	Owner *string `json:"owner,omitempty"`
	Size  Volume  `json:"size,omitempty"`
}

type Basket struct {
	Handles *int32 `json:"handles,omitempty"`
}

type Volume string

type CartsCreateFuture struct{}

func (future CartsCreateFuture) WaitForCompletionRef(ctx context.Context, client string) error {
	return nil
}

type CartsClient struct {
	Client string
}

type WagonsClient struct{}

func NewCartsClientWithBaseURI(baseURI string, subscriptionID string) CartsClient {
	return CartsClient{}
}

func WithPathParameters(path string) string {
	return path
}

func WithJSON(body interface{}) string {
	return ""
}

func (client CartsClient) Create(ctx context.Context, cartName string, cart Cart) (result CartsCreateFuture, err error) {
	return
}

func (client CartsClient) CreatePreparer(ctx context.Context, cartName string, cart Cart) []string {
	return []string{http.MethodPut, WithPathParameters("/providers/Contoso.Shop/carts/{cartName}"), WithJSON(cart)}
}

func (client CartsClient) Get(ctx context.Context, cartName string, expand string) (result Cart, err error) {
	return
}

func (client CartsClient) GetPreparer(ctx context.Context, cartName string, expand string) []string {
	return []string{http.MethodGet, WithPathParameters("/providers/Contoso.Shop/carts/{cartName}")}
}
