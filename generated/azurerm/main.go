// A stand-in for terraform-provider-azurerm that serves the generated resources alone.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-provider-azurerm/internal/provider/framework"
)

func main() {
	server, err := framework.NewServer(context.Background())
	if err != nil {
		log.Fatal(err)
	}

	if err := tf5server.Serve("registry.terraform.io/hashicorp/azurerm", func() tfprotov5.ProviderServer { return server }); err != nil {
		log.Fatal(err)
	}
}
