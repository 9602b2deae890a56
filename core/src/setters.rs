//! Builder methods for the public fields of a definition.

macro_rules! setters {
    (pose) => {
        /// Sets the position of its [`pose`](#structfield.pose).
        #[must_use]
        pub const fn at(mut self, position: $crate::Vec3) -> Self {
            self.pose.position = position;
            self
        }

        /// Sets the rotation of its [`pose`](#structfield.pose).
        #[must_use]
        pub const fn rotated(mut self, rotation: $crate::Quat) -> Self {
            self.pose.rotation = rotation;
            self
        }
    };
    (some $($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub const fn $field(mut self, $field: $type) -> Self {
            self.$field = Some($field);
            self
        }
    )*};
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub const fn $field(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}
pub(crate) use setters;
