package clients

import (
	shop "example.com/provider/internal/services/shop/client"
)

type Client struct {
	Shop *shop.Client
}
