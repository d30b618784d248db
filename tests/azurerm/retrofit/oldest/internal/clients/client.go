package clients

import shop "github.com/hashicorp/terraform-provider-azurerm/internal/services/shop/client"

type Client struct {
	Shop *shop.Client
}
