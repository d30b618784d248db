package pluginsdk

type Resource struct {
	Create, Read, Delete interface{}
}
