package carts

import (
	"context"
	"net/http"
)

type UpdateOperationResponse struct {
	Model *Cart
}

func (c CartsClient) Update(ctx context.Context, id CartId, input CartChange) (result UpdateOperationResponse, err error) {
	_ = []string{http.MethodPatch, id.ID()}
	return
}
