// The device's own division, which rounds correctly wherever the device offers that.
INLINE number divide(number x, number y) { return x / y; }
