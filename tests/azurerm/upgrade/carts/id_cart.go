package carts

import "fmt"

type CartId struct {
	CartName string
}

func NewCartID(name string) CartId {
	return CartId{name}
}

func ParseCartID(input string) (*CartId, error) {
	return &CartId{input}, nil
}

func (id CartId) ID() string {
	fmtString := "/providers/Contoso.Shop/carts/%s"
	return fmt.Sprintf(fmtString, id.CartName)
}
