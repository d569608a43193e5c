package model

// Loaded reports whether a local model is in memory.
func (s *Set) Loaded() bool {
	return s.embedder.network.loaded() || s.reranker.network.loaded()
}

func (l *lazy[T]) loaded() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current != nil
}
