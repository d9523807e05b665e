package checkpoint

import (
	"bufio"
	"context"
	"hash/crc32"
	"io"
	"os"
)

const bufferBytes = 1 << 17

var castagnoli = crc32.MakeTable(crc32.Castagnoli) // processors have an instruction for it

// Extent is the beginning of a column: its length and its checksum.
type Extent struct {
	Bytes int64
	Sum   uint32
}

func (e Extent) with(data []byte) Extent {
	return Extent{e.Bytes + int64(len(data)), crc32.Update(e.Sum, castagnoli, data)}
}

// Column is a file that only grows.
type Column struct {
	file   *os.File
	writer *bufio.Writer
	extent Extent // of all that was appended
	kept   int64  // the bytes that a record speaks of
}

// OpenColumn opens a column, and cuts off what lies past an extent that a record gave. The zero extent begins a new
// column. The error is ErrDamaged if the file does not begin as the extent says.
func (f *Folder) OpenColumn(ctx context.Context, name string, extent Extent) (*Column, error) {
	if err := os.MkdirAll(f.String(), folderMode); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.file(name), os.O_RDWR|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return nil, err
	}
	c := &Column{file: file, writer: bufio.NewWriterSize(file, bufferBytes), extent: extent, kept: extent.Bytes}
	err = c.verify(ctx)
	if err == nil {
		err = file.Truncate(extent.Bytes)
	}
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, err
	}
	return c, nil
}

func (c *Column) verify(ctx context.Context) error {
	var found Extent
	buffer := make([]byte, min(bufferBytes, c.extent.Bytes))
	for found.Bytes < c.extent.Bytes {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		piece := buffer[:min(bufferBytes, c.extent.Bytes-found.Bytes)]
		if err := c.ReadAt(piece, found.Bytes); err != nil {
			return err
		}
		found = found.with(piece)
	}
	if found != c.extent {
		return ErrDamaged
	}
	return nil
}

// Append adds bytes. If they cannot be written, Err and Flush say so.
func (c *Column) Append(data []byte) {
	c.extent = c.extent.with(data)
	_, _ = c.writer.Write(data) // the writer keeps its first error
}

// Err returns the first error in writing, without writing what is pending.
func (c *Column) Err() error {
	_, err := c.writer.Write(nil)
	return err
}

// Flush writes all that was appended.
func (c *Column) Flush() error { return c.writer.Flush() }

// Extent returns that of all that was appended.
func (c *Column) Extent() Extent { return c.extent }

// Kept says that a record now speaks of an extent.
func (c *Column) Kept(extent Extent) { c.kept = extent.Bytes }

// ReadAt fills a buffer with bytes that were flushed. Goroutines may call it at the same time.
func (c *Column) ReadAt(buffer []byte, offset int64) error {
	_, err := c.file.ReadAt(buffer, offset)
	if err == io.EOF { //nolint:errorlint // ReadAt returns it bare
		return ErrDamaged
	}
	return err
}

// Reader reads an extent that was flushed.
func (c *Column) Reader(extent Extent) io.Reader { return io.NewSectionReader(c.file, 0, extent.Bytes) }

// Close gives back the room of what no record speaks of. Should that fail, the next OpenColumn does it.
func (c *Column) Close() {
	_ = c.file.Truncate(c.kept)
	_ = c.file.Close()
}
