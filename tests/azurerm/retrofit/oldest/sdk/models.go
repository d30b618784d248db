package shop

type Cart struct {
	Properties BasicVehicle `json:"properties,omitempty"`
}

type BasicVehicle interface {
	AsTrolley() (*Trolley, bool)
}

type Trolley struct {
	Brakes *string     `json:"brakes,omitempty"`
	Folds  *bool       `json:"folds,omitempty"`
	Label  *string     `json:"label,omitempty"`
	Owner  *string     `json:"owner,omitempty"`
	Wheels interface{} `json:"wheels,omitempty"`
}
