float PART(float value) { return static_cast<float>(value); }
