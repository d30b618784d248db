package carts

type Cart struct {
	Location   *string `json:"location,omitempty"`
	Properties Details `json:"properties"`
	Basket     *Basket `json:"basket,omitempty"`
}

type Details struct {
	Owner  string  `json:"owner"`
	Coupon *string `json:"coupon,omitempty"`
	Size   *Size   `json:"size,omitempty"`
}

type Basket struct {
	Handles *int64 `json:"handles,omitempty"`
	Colour  string `json:"colour"`
}

type CartChange struct {
	Basket *Basket `json:"basket,omitempty"` // of a PATCH
}

type CartList struct {
	Value *[]Cart `json:"value,omitempty"`
}
