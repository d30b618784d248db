package sdk

import (
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
)

type (
	FrameworkWrappedDataSource interface{}
	FrameworkWrappedResource   interface{}
)

type TypedServiceRegistration interface {
	DataSources() []DataSource
	Name() string
	Resources() []Resource
	WebsiteCategories() []string
}

type FrameworkServiceRegistration interface {
	Actions() []func() action.Action
	EphemeralResources() []func() ephemeral.EphemeralResource
	FrameworkDataSources() []FrameworkWrappedDataSource
	FrameworkResources() []FrameworkWrappedResource
	ListResources() []FrameworkListWrappedResource
}
