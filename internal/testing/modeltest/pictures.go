package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // Providers take JPEG
	_ "image/png"  // and PNG.
	"strings"
)

// addPictures decodes the pictures of a chat message. It fails for one that is no data URL of the type that it claims.
func (t *Turn) addPictures(message content) error {
	for _, p := range message {
		if p.Type != "image_url" {
			continue
		}
		var address struct{ URL string }
		if err := json.Unmarshal(p.ImageURL, &address); err != nil {
			return err
		}
		claimed, data, _ := strings.Cut(address.URL, ";base64,")
		picture, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		if err != nil {
			return err
		}
		if claimed != "data:image/"+format {
			return fmt.Errorf("it is a %s, and not %.40s", format, claimed)
		}
		t.Pictures = append(t.Pictures, picture)
	}
	return nil
}
