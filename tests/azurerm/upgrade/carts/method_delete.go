package carts

import (
	"context"
	"net/http"
)

type DeleteOperationResponse struct {
	Model *string
}

func (c CartsClient) Delete(ctx context.Context, id CartId) (result DeleteOperationResponse, err error) {
	_ = []string{http.MethodDelete, id.ID()}
	return
}
