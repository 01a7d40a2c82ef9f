// Package trothprobe notes which files each test runs. troth adds it to a module, and calls to it to the module's
// functions, through the compiler's -overlay flag. It keeps to what every Go version since 1.16 has.
package trothprobe

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// File remembers in which round a source file was last noted, so that most calls only compare two numbers.
type File struct{ round uint32 }

var (
	round   uint32 = 1
	lock    sync.Mutex
	running = map[string]map[string]bool{}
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

// Ran starts every function.
func (file *File) Ran(path string) {
	if atomic.LoadUint32(&file.round) != atomic.LoadUint32(&round) {
		file.note(path)
	}
}

func (file *File) note(path string) {
	lock.Lock()
	defer lock.Unlock()
	atomic.StoreUint32(&file.round, atomic.LoadUint32(&round))
	for _, files := range running {
		files[path] = true
	}
}

// Test starts every test function. Tests that overlap share what ran meanwhile.
func Test(handle interface{}) {
	test, ok := handle.(interface {
		Name() string
		Cleanup(func())
	})
	if !ok {
		return
	}
	name, files := test.Name(), map[string]bool{}
	lock.Lock()
	defer lock.Unlock()
	started, running[name] = true, files
	atomic.AddUint32(&round, 1)
	test.Cleanup(func() {
		lock.Lock()
		defer lock.Unlock()
		delete(running, name)
		quoted := []string{}
		for path := range files {
			quoted = append(quoted, strconv.Quote(path))
		}
		write("ran", name, `,"files":[`+strings.Join(quoted, ",")+"]")
	})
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
