// Package trothprobe notes which functions each test runs. troth adds it to a module, and calls to it to the module's
// functions, through the compiler's -overlay flag. It keeps to what every Go version since 1.16 has.
package trothprobe

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Function remembers in which round it was last noted, so that most calls only compare two numbers.
type Function struct{ round uint32 }

type place struct {
	path   string
	number int
}

var (
	round   uint32 = 1
	lock    sync.Mutex
	running = map[string]map[place]bool{}
	noted   = map[string]bool{}
	started bool
	trace   = openTrace()
)

// The trace goes beside Go's own log of opened files. A copy of the test binary that a test starts has no such flag.
func openTrace() *os.File {
	const flag = "-test.testlogfile="
	for _, arg := range os.Args {
		if strings.HasPrefix(arg, flag) {
			file, _ := os.Create(arg[len(flag):] + ".jsonl")
			return file
		}
	}
	return nil
}

func write(kind, what, more string) {
	trace.WriteString(`{"kind":"` + kind + `","what":` + strconv.Quote(what) + more + "}\n")
}

func spell(places map[place]bool) string {
	numbers := map[string][]string{}
	for each := range places {
		numbers[each.path] = append(numbers[each.path], strconv.Itoa(each.number))
	}
	files := []string{}
	for path, own := range numbers {
		files = append(files, strconv.Quote(path)+":["+strings.Join(own, ",")+"]")
	}
	return `,"functions":{` + strings.Join(files, ",") + "}"
}

// Ran starts every function.
func (function *Function) Ran(path string, number int) {
	if atomic.LoadUint32(&function.round) != atomic.LoadUint32(&round) {
		function.note(place{path, number})
	}
}

func (function *Function) note(at place) {
	lock.Lock()
	defer lock.Unlock()
	atomic.StoreUint32(&function.round, atomic.LoadUint32(&round))
	for _, places := range running {
		places[at] = true
	}
	if len(running) == 0 {
		write("ran", "", spell(map[place]bool{at: true}))
	}
}

// Begin starts a test or an example, and gives the function that ends it. Those that overlap share what ran meanwhile.
func Begin(name string) func() {
	places, since := map[place]bool{}, time.Now()
	lock.Lock()
	defer lock.Unlock()
	started, running[name] = true, places
	atomic.AddUint32(&round, 1)
	return func() {
		lock.Lock()
		defer lock.Unlock()
		delete(running, name)
		atomic.AddUint32(&round, 1)
		write("ran", name, spell(places)+`,"seconds":`+strconv.FormatFloat(time.Since(since).Seconds(), 'f', 4, 64))
	}
}

// Test starts every test function.
func Test(handle interface{}) {
	test, ok := handle.(interface {
		Name() string
		Cleanup(func())
	})
	if ok {
		test.Cleanup(Begin(test.Name()))
	}
}

func unobserved(what string, applies func() bool) {
	lock.Lock()
	defer lock.Unlock()
	if applies() && !noted[what] {
		noted[what] = true
		write("unobserved", what, "")
	}
}

// Reads starts a function that opens files. Go's log only begins with the first test.
func Reads() {
	unobserved("reads files before the tests start", func() bool { return !started })
}

// Spawns starts a function that runs another program.
func Spawns() {
	unobserved("starts a child process", func() bool { return true })
}
