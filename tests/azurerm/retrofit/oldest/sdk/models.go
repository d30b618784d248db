package shop

type Cart struct {
	Properties BasicVehicle `json:"properties,omitempty"`
}

type BasicVehicle interface {
	AsTrolley() (*Trolley, bool)
}

type Basket struct {
	Labels *[]string `json:"labels,omitempty"`
}

type Trolley struct {
	Basket *Basket     `json:"basket,omitempty"`
	Brakes *string     `json:"brakes,omitempty"`
	Folds  *bool       `json:"folds,omitempty"`
	Label  *string     `json:"label,omitempty"`
	Owner  *string     `json:"owner,omitempty"`
	Wheels interface{} `json:"wheels,omitempty"`
}
