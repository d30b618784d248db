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

type Load struct {
	Least *int64 `json:"least,omitempty"`
	Most  *int64 `json:"most,omitempty"`
}

type Trolley struct {
	Basket *Basket     `json:"basket,omitempty"`
	Brakes *string     `json:"brakes,omitempty"`
	Finish *string     `json:"finish,omitempty"`
	Folds  *bool       `json:"folds,omitempty"`
	Label  *string     `json:"label,omitempty"`
	Load   *Load       `json:"load,omitempty"`
	Owner  *string     `json:"owner,omitempty"`
	Serial *string     `json:"serial,omitempty"`
	Wheels interface{} `json:"wheels,omitempty"`
}
