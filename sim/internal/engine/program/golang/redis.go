package golang

import (
	"reflect"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/engine/program/golang/lab"
)

const redisPath = "github.com/redis/go-redis/v9"

var (
	commands   = reflect.TypeFor[redis.Cmdable]()
	client     = reflect.TypeFor[*redis.Client]()
	subscriber = reflect.TypeFor[*redis.PubSub]()
)

// redisNames are the types of all commands, with their arguments and results, and a few more. Nothing among them makes a client.
func redisNames() names {
	offered := names{
		"Client": client.Elem(), "PubSub": subscriber.Elem(), "Tx": reflect.TypeFor[redis.Tx](), "Error": reflect.TypeFor[redis.Error](),
		"Message": reflect.TypeFor[redis.Message](), "Subscription": reflect.TypeFor[redis.Subscription](), "Pong": reflect.TypeFor[redis.Pong](),
		"Script": reflect.TypeFor[redis.Script](), "Scripter": reflect.TypeFor[redis.Scripter](), "NewScript": redis.NewScript,
		"Nil": redis.Nil, "TxFailedErr": redis.TxFailedErr, "ErrClosed": &redis.ErrClosed, "KeepTTL": redis.KeepTTL,
		"XNackModeSilent": redis.XNackModeSilent, "XNackModeFail": redis.XNackModeFail, "XNackModeFatal": redis.XNackModeFatal, "XTrimLimitDisabled": redis.XTrimLimitDisabled,
		"HasErrorPrefix": redis.HasErrorPrefix, "IsOOMError": redis.IsOOMError, "IsLoadingError": redis.IsLoadingError,
		"IsReadOnlyError": redis.IsReadOnlyError, "IsNoReplicasError": redis.IsNoReplicasError, "IsExecAbortError": redis.IsExecAbortError,
	}
	offered.addReachable(commands)
	return offered
}

// addReachable adds the types of go-redis that a program can come to from t.
func (n names) addReachable(t reflect.Type) {
	if t.Name() != "" {
		if t.PkgPath() != redisPath || n[t.Name()] != nil {
			return
		}
		n[t.Name()] = t
		for _, owner := range []reflect.Type{t, reflect.PointerTo(t)} {
			for method := range owner.Methods() {
				n.addReachable(method.Type)
			}
		}
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		n.addReachable(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				n.addReachable(field.Type)
			}
		}
	case reflect.Func:
		for _, part := range slices.Concat(slices.Collect(t.Ins()), slices.Collect(t.Outs())) {
			n.addReachable(part)
		}
	}
}

// moreMethods are those that a program may call besides the commands, on the types that hold connections.
var moreMethods = map[string][]string{
	"Client": {"Do", "Process", "Watch", "Subscribe", "PSubscribe", "SSubscribe", "Wait", "WaitAOF", "Close"},
	"Tx":     {"Do", "Process", "Watch", "Unwatch", "Wait", "WaitAOF"},
	"PubSub": {"Subscribe", "PSubscribe", "SSubscribe", "Unsubscribe", "PUnsubscribe", "SUnsubscribe", "Ping", "Close"},
}

// standIns run in place of methods of redis.PubSub.
var standIns = map[string]any{"Receive": lab.Receive, "ReceiveTimeout": lab.ReceiveTimeout, "ReceiveMessage": lab.ReceiveMessage, "Channel": lab.Channel}

// offersMethod reports whether a program may call a method of one of go-redis's types.
func offersMethod(owner, name string) bool {
	more, holdsConnections := moreMethods[owner]
	switch {
	case !holdsConnections || slices.Contains(more, name):
		return true
	case owner == "PubSub":
		return standIns[name] != nil
	}
	_, isCommand := commands.MethodByName(name)
	return isCommand
}
