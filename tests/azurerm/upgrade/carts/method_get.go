package carts

import (
	"context"
	"net/http"
)

type GetOperationResponse struct {
	Model *Cart
}

func (c CartsClient) Get(ctx context.Context, id CartId) (result GetOperationResponse, err error) {
	_ = []string{http.MethodGet, id.ID()}
	return
}
