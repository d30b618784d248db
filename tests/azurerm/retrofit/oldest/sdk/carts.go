package shop

type CartsClient struct{}

func (client CartsClient) Create(ctx context.Context, cartName string, cart Cart) (result Cart, err error) {
	return
}

func (client CartsClient) CreatePreparer(ctx context.Context, cartName string, cart Cart) []string {
	return []string{http.MethodPut, WithPathParameters("/providers/Contoso.Shop/carts/{cartName}"), WithJSON(cart)}
}

func (client CartsClient) Get(ctx context.Context, cartName string) (result Cart, err error) {
	return
}

func (client CartsClient) GetPreparer(ctx context.Context, cartName string) []string {
	return []string{http.MethodGet, WithPathParameters("/providers/Contoso.Shop/carts/{cartName}")}
}
