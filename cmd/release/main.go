// Release builds static archives of tpuscope for Linux, macOS and Windows, with their checksums.
//
//	go run ./cmd/release v1.0.0
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

func main() {
	out := flag.String("out", "dist", "folder that takes the archives")
	flag.Parse()
	if err := release(strings.Join(flag.Args(), " "), *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version, out string) error {
	if !regexp.MustCompile(`^v\d[\w.+-]*$`).MatchString(version) {
		return errors.New("give one version, as in: go run ./cmd/release v1.0.0")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			name, data, err := archiveFor(version, system, processor)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, processor, err)
			}
			if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
			fmt.Println(filepath.Join(out, name))
		}
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(sums.String()), 0o644)
}

func archiveFor(version, system, processor string) (name string, data []byte, err error) {
	contents, err := os.MkdirTemp("", "tpuscope-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(contents)
	// gRPC's debug pages use templates, which make the linker keep every method in the program: a sixth of its size.
	build := exec.Command("go", "build", "-tags", "grpcnotrace", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", contents+string(filepath.Separator), "./cmd/tpuscope")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := errors.Join(build.Run(), copyManual(contents)); err != nil {
		return "", nil, err
	}
	pack, extension := tarball, ".tar.gz"
	if system == "windows" {
		pack, extension = zipped, ".zip"
	}
	data, err = pack(os.DirFS(contents))
	return fmt.Sprintf("tpuscope_%s_%s_%s%s", version, system, processor, extension), data, err
}

func copyManual(to string) error {
	readme, err := os.ReadFile("README.md")
	return errors.Join(err, os.WriteFile(filepath.Join(to, "README.md"), readme, 0o644), os.CopyFS(filepath.Join(to, "docs"), os.DirFS("docs")))
}
