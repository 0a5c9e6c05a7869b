// Values that are worked out once, when they are first asked for, from any thread.
#pragma once

#include <map>
#include <mutex>

namespace linkproof {

/// A value that is worked out on first use, once, whichever threads ask.
template <class Value>
class Lazy {
 public:
  template <class Compute>
  const Value& get(const Compute& compute) const {
    const std::lock_guard lock(mutex_);
    if (!known_) value_ = compute();
    known_ = true;
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable bool known_ = false;
  mutable Value value_{};
};

/// One lazy value for each key. References stay valid.
template <class Key, class Value>
class Memo {
 public:
  template <class Compute>
  const Value& get(const Key& key, const Compute& compute) const {
    std::unique_lock lock(mutex_);
    const Lazy<Value>& value = values_[key];
    lock.unlock();
    return value.get(compute);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Lazy<Value>> values_;
};

}  // namespace linkproof
