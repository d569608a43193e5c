package store

import (
	"bytes"
	"context"
	"time"

	"remnic/internal/api"
)

// receiptLife is how long a retry is recognised by its idempotency key.
const receiptLife = 7 * 24 * time.Hour

// Receipt identifies a request that may be retried.
type Receipt struct {
	Namespace string
	Operation string
	// Key is the client's idempotency key. With none, every request is new.
	Key     string
	Payload Hash
}

// Once runs work, which fills in reply, unless the same request was served
// before: then it fills in the reply given that time and reports a replay.
func (tx *Tx) Once(ctx context.Context, receipt Receipt, reply any, work func() error) (replay bool, err error) {
	if receipt.Key == "" {
		return false, work()
	}
	key := HashOf(receipt.Namespace, receipt.Operation, receipt.Key)
	var payload, encoded []byte
	found, err := tx.one(ctx, []any{&payload, &encoded}, `SELECT payload, reply FROM receipts WHERE key = $1`, key[:])
	switch {
	case err != nil:
		return false, err
	case found && !bytes.Equal(payload, receipt.Payload[:]):
		return false, api.Refuse("idempotencyKey", "was used before with a different request")
	case found:
		return true, api.Unmarshal(encoded, reply)
	}
	if err := work(); err != nil {
		return false, err
	}
	if encoded, err = api.Marshal(reply); err != nil {
		return false, err
	}
	now := api.Now()
	if err := tx.exec(ctx, `DELETE FROM receipts WHERE issued_at < $1`, int64(now)-receiptLife.Milliseconds()); err != nil {
		return false, err
	}
	return false, tx.exec(ctx, `INSERT INTO receipts VALUES ($1, $2, $3, $4)`, key[:], receipt.Payload[:], string(encoded), now)
}
