package vision

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/install"
)

// ErrNoOCR means that tesseract, or a language of it, is not installed. It is wrapped with the remedy.
var ErrNoOCR = errors.New("OCR is not installed")

// CheckOCR reports whether text can be read with these settings, and if not, what to install.
func CheckOCR(ctx context.Context, c config.Vision) error {
	_, err := chooseLanguages(ctx, c)
	return err
}

// chooseLanguages gives the value for tesseract's -l.
func chooseLanguages(ctx context.Context, c config.Vision) (string, error) {
	wanted := c.Languages
	if len(wanted) == 0 {
		wanted = []string{"eng", "chi_sim"}
	}
	output, err := tesseract(ctx, nil, "--list-langs")
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w: there is no tesseract; %w", ErrNoOCR, installHint(wanted))
	}
	if err != nil {
		return "", err
	}
	var present, missing []string
	for _, language := range wanted {
		if slices.Contains(strings.Fields(output), language) {
			present = append(present, language)
		} else {
			missing = append(missing, language)
		}
	}
	if len(present) == 0 || len(c.Languages) > 0 && len(missing) > 0 {
		return "", fmt.Errorf("%w: tesseract lacks %s; %w", ErrNoOCR, strings.Join(missing, " and "), installHint(missing))
	}
	return strings.Join(present, "+"), nil
}

func installHint(languages []string) error {
	switch runtime.GOOS {
	case "darwin":
		return errors.New("install with: brew install tesseract tesseract-lang")
	case "windows":
		return errors.New("install with: winget install UB-Mannheim.TesseractOCR, choose the languages, and add its folder to PATH")
	}
	packages := []string{"tesseract-ocr"}
	for _, language := range languages {
		packages = append(packages, "tesseract-ocr-"+strings.ReplaceAll(strings.ToLower(language), "_", "-"))
	}
	return install.Missing(packages...)
}

func tesseract(ctx context.Context, input []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "tesseract", args...)
	// Its threads spin while they wait: on a busy machine they make it many times slower.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		err = fmt.Errorf("tesseract failed (%w): %s", err, bytes.TrimSpace(exit.Stderr[max(0, len(exit.Stderr)-longestReason):]))
	}
	return string(output), err
}

// word is what tesseract made of a part of a line.
type word struct {
	text       string
	confidence float64 // 0 to 100
}

// runTesseract reads each image as one line.
func runTesseract(ctx context.Context, languages string, lines []*image.Gray) ([][]word, error) {
	const rawLine = "13" // the mode that looks for no layout, and so also reads a lone digit
	table, err := tesseract(ctx, multiPageTIFF(lines), "stdin", "stdout", "-l", languages, "--psm", rawLine, "--dpi", "300",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, err
	}
	words := make([][]word, len(lines))
	for row := range strings.Lines(table) {
		const pageColumn, confidenceColumn, textColumn = 1, 10, 11
		cells := strings.Split(row, "\t")
		if len(cells) <= textColumn {
			continue
		}
		page, _ := strconv.Atoi(cells[pageColumn]) // 0 in the heading
		if page < 1 || page > len(lines) {
			continue
		}
		confidence, _ := strconv.ParseFloat(cells[confidenceColumn], 64)
		if text := strings.TrimSpace(cells[textColumn]); text != "" {
			words[page-1] = append(words[page-1], word{text, confidence})
		}
	}
	return words, nil
}

// multiPageTIFF is the one way to give tesseract many images without writing the screen to
// disk. x/image/tiff writes only a single page.
func multiPageTIFF(pages []*image.Gray) []byte {
	type field struct {
		tag   uint16
		value int
	}
	order := binary.LittleEndian
	file := []byte("II*\x00")
	for _, page := range pages {
		pixels := len(file) + 4
		padding := len(page.Pix) % 2 // a directory starts on an even byte
		file = order.AppendUint32(file, uint32(pixels+len(page.Pix)+padding))
		file = append(append(file, page.Pix...), make([]byte, padding)...)
		fields := []field{
			{256, page.Rect.Dx()}, {257, page.Rect.Dy()}, // width, height
			{258, 8}, {259, 1}, {262, 1}, // 8 bits, no compression, zero is black
			{273, pixels}, {278, page.Rect.Dy()}, {279, len(page.Pix)}, // one strip: place, rows, bytes
		}
		file = order.AppendUint16(file, uint16(len(fields)))
		for _, f := range fields {
			const long = 4
			file = order.AppendUint16(order.AppendUint16(file, f.tag), long)
			file = order.AppendUint32(order.AppendUint32(file, 1), uint32(f.value))
		}
	}
	return order.AppendUint32(file, 0)
}
