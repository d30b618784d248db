module example.com/provider

go 1.22

require (
	github.com/hashicorp/go-azure-helpers v0.1.0
	github.com/hashicorp/go-azure-sdk/resource-manager v0.1.0
)

replace github.com/hashicorp/go-azure-helpers => ../cache/github.com/hashicorp/go-azure-helpers@v0.1.0

replace github.com/hashicorp/go-azure-sdk/resource-manager => ../cache/github.com/hashicorp/go-azure-sdk/resource-manager@v0.1.0
