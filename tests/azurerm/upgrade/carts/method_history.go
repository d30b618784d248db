package carts

import (
	"context"
	"fmt"
	"net/http"
)

type HistoryOperationResponse struct {
	Model *CartList
}

func (c CartsClient) History(ctx context.Context, id CartId) (result HistoryOperationResponse, err error) {
	_ = []string{http.MethodGet, fmt.Sprintf("%s/history", id.ID())}
	return
}
