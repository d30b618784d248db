// Package sdk stands in for the provider's typed SDK: the same names and signatures, as far as generated code uses them.
package sdk

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/resourceids"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

type DataSource interface {
	Arguments() map[string]*pluginsdk.Schema
	Attributes() map[string]*pluginsdk.Schema
	ModelObject() interface{}
	Read() ResourceFunc
	ResourceType() string
}

type Resource interface {
	Arguments() map[string]*pluginsdk.Schema
	Attributes() map[string]*pluginsdk.Schema
	Create() ResourceFunc
	Delete() ResourceFunc
	IDValidationFunc() pluginsdk.SchemaValidateFunc
	ModelObject() interface{}
	Read() ResourceFunc
	ResourceType() string
}

type ResourceWithUpdate interface {
	Resource
	Update() ResourceFunc
}

type ResourceWithCustomizeDiff interface {
	Resource
	CustomizeDiff() ResourceFunc
}

type ResourceWithIdentity interface {
	Resource
	Identity() resourceids.ResourceId
}

type ResourceWithIdentityTypeOverride interface {
	ResourceWithIdentity
	IdentityType() pluginsdk.ResourceTypeForIdentity
}

type ResourceFunc struct {
	Func    func(ctx context.Context, metadata ResourceMetaData) error
	Timeout time.Duration
}

type Logger struct{}

func (Logger) Warnf(format string, arguments ...interface{}) {
	log.Printf("[WARN] "+format, arguments...)
}

type ResourceMetaData struct {
	Client       *clients.Client
	Logger       Logger
	ResourceData *schema.ResourceData
	ResourceDiff *schema.ResourceDiff
}

func NewResourceMetaData(client *clients.Client, resource Resource) ResourceMetaData {
	return ResourceMetaData{Client: client, ResourceData: WrappedResource(resource).Data(nil)}
}

func (m ResourceMetaData) SetID(id resourceids.Id) {
	m.ResourceData.SetId(id.ID())
}

// SetIDCallback returns no callback, as the provider's does unless a feature flag is set.
func (ResourceMetaData) SetIDCallback(resourceids.ResourceId) func() error {
	return nil
}

// SetIDAndIdentityCallback returns no callback either.
func (ResourceMetaData) SetIDAndIdentityCallback(resourceids.ResourceId) func() error {
	return nil
}

func (m ResourceMetaData) MarkAsGone(resourceids.Id) error {
	m.ResourceData.SetId("")
	return nil
}

func (ResourceMetaData) ResourceRequiresImport(resourceType string, id resourceids.Id) error {
	return fmt.Errorf("%s exists: import it as a %s", id.ID(), resourceType)
}
