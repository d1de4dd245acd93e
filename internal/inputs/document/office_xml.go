package document

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"
	"strconv"
)

// element is an XML element of a Word or Excel file. Names are compared without their namespaces, which differ between the
// format's editions. Every method works on a nil element, which stands for one that is absent.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []*element `xml:",any"`
	Text       string     `xml:",chardata"`
}

// all returns the element's children.
func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.Children
}

// named returns the children that have this name.
func (e *element) named(name string) (found []*element) {
	for _, child := range e.all() {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
	}
	return found
}

// at returns the first element that a path of names leads to.
func (e *element) at(path ...string) *element {
	if len(path) == 0 {
		return e
	}
	for _, child := range e.all() {
		if child.XMLName.Local == path[0] {
			return child.at(path[1:]...)
		}
	}
	return nil
}

// find returns the first child of this name whose attribute has the value.
func (e *element) find(name, attribute, value string) *element {
	for _, child := range e.all() {
		if child.XMLName.Local == name && child.attribute(attribute) == value {
			return child
		}
	}
	return nil
}

func (e *element) attribute(name string) string {
	if e != nil {
		for _, attribute := range e.Attributes {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
	}
	return ""
}

// value returns the element's setting, or otherwise if the element is absent.
func (e *element) value(otherwise string) string {
	if e == nil {
		return otherwise
	}
	return e.attribute("val")
}

// number returns the element's setting as a number from 0 to limit.
func (e *element) number(limit int) int {
	number, _ := strconv.Atoi(e.value(""))
	return max(0, min(number, limit))
}

// isOn reports whether the element is a switch that is present and not turned off.
func (e *element) isOn() bool {
	value := e.value("0")
	return value != "0" && value != "false" && value != "off"
}

// officeArchive is the zip archive that a Word or Excel file is.
type officeArchive struct {
	*zip.Reader
	unpacked int
}

// read returns one file of the archive.
func (a *officeArchive) read(name string) ([]byte, error) {
	file, err := a.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(maxUnpackedBytes-a.unpacked+1)))
	a.unpacked += len(content)
	if a.unpacked > maxUnpackedBytes {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", maxUnpackedBytes>>20)
	}
	return content, err
}

// parse returns the root of one XML file of the archive, or nil if there is no such file.
func (a *officeArchive) parse(name string) (*element, error) {
	content, err := a.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	root := new(element)
	if err := xml.Unmarshal(content, root); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return root, nil
}

// linksOf returns the relationships of one part of the archive, or nil if it has none.
func (a *officeArchive) linksOf(name string) (*element, error) {
	return a.parse(path.Join(path.Dir(name), "_rels", path.Base(name)+".rels"))
}

// each yields the elements of one name in an XML file of the archive, and holds only one at a time. It ends after an error.
func (a *officeArchive) each(file, name string) iter.Seq2[*element, error] {
	return func(yield func(*element, error) bool) {
		content, err := a.Open(file)
		if err != nil {
			yield(nil, err)
			return
		}
		defer content.Close()
		decoder := xml.NewDecoder(io.LimitReader(content, maxUnpackedBytes))
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			start, isStart := token.(xml.StartElement)
			if err == nil && (!isStart || start.Name.Local != name) {
				continue
			}
			found := new(element)
			if err == nil {
				err = decoder.DecodeElement(found, &start)
			}
			if !yield(found, err) || err != nil {
				return
			}
		}
	}
}
