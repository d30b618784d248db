package common

type ClientOptions struct {
	ResourceManagerEndpoint, ResourceManagerAuthorizer, SubscriptionId string
	Environment, Authorizers                                           struct{ ResourceManager string }
}

func (o ClientOptions) Configure(client *string, authorizer string) {}

func (o ClientOptions) ConfigureClient(client *string, authorizer string) {}
