// Package locks stands in for the provider's named mutexes.
package locks

import "sync"

var mutexes sync.Map

func mutex(id string) *sync.Mutex {
	found, _ := mutexes.LoadOrStore(id, &sync.Mutex{})
	return found.(*sync.Mutex)
}

func ByID(id string) {
	mutex(id).Lock()
}

func UnlockByID(id string) {
	mutex(id).Unlock()
}

func ByName(name string, resourceType string) {
	ByID(resourceType + "." + name)
}

func UnlockByName(name string, resourceType string) {
	UnlockByID(resourceType + "." + name)
}
