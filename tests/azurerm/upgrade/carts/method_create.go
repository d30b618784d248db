package carts

import (
	"context"
	"net/http"
)

type CreateOperationResponse struct {
	Model *Cart
}

func (c CartsClient) Create(ctx context.Context, id CartId, input Cart) (result CreateOperationResponse, err error) {
	_ = []string{http.MethodPut, id.ID()}
	return
}

func (c CartsClient) CreateThenPoll(ctx context.Context, id CartId, input Cart) error {
	return nil
}
