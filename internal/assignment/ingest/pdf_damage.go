package ingest

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/adler32"
	"io"
	"regexp"
)

const (
	// endMarkerWithin is how far from a whole PDF's end its last marker can be.
	endMarkerWithin = 2 << 10
	// maxInflated bounds the search for damage.
	maxInflated = 1 << 30
)

var (
	streamStart = regexp.MustCompile(`>>\s*stream\r?\n`)
	deflated    = regexp.MustCompile(`/Filter[\s\[]*/FlateDecode`)
)

// damage says what is wrong with a PDF, if anything. PDFium would make what it can of it, and say nothing.
func damage(content []byte) string {
	if !bytes.Contains(content[max(0, len(content)-endMarkerWithin):], []byte("%%EOF")) {
		return "its end is missing"
	}
	// Encrypted streams cannot be checked.
	if bytes.Contains(content, []byte("/Encrypt")) {
		return ""
	}
	room := int64(maxInflated)
	for object := range bytes.SplitSeq(content, []byte("endstream")) {
		if at := streamStart.FindIndex(object); at != nil && deflated.Match(object[:at[0]]) && !inflates(object[at[1]:], &room) {
			return "part of its content fails its checksum"
		}
	}
	return ""
}

// inflates does not use compress/zlib, because some programs leave out the checksum.
func inflates(stream []byte, room *int64) bool {
	const header = 2
	if len(stream) <= header {
		return true
	}
	rest, sum := bytes.NewReader(stream[header:]), adler32.New()
	size, err := io.Copy(sum, io.LimitReader(flate.NewReader(rest), *room))
	if *room -= size; err != nil || *room == 0 {
		return err == nil
	}
	var stored uint32
	return binary.Read(rest, binary.BigEndian, &stored) != nil || stored == sum.Sum32()
}
