//! To and from the types of `mint`, in any primitive number. `fixed` converts with integer operations alone.

use fixed::traits::{FromFixed, ToFixed};

use crate::{Error, Quat, Real, Vec3};

/// Not a number, an infinity and all else that does not fit count as the largest there is.
fn to_real(number: impl ToFixed, quantity: &'static str) -> Result<Real, Error> {
    number.checked_to_fixed().ok_or(Error::OutOfRange {
        quantity,
        value: Real::MAX,
        min: Real::MIN,
        max: Real::MAX - Real::ONE,
    })
}

macro_rules! vector {
    ($name:ident) => {
        impl<T: FromFixed> From<Vec3> for mint::$name<T> {
            fn from(vector: Vec3) -> Self {
                vector.to_array().map(T::saturating_from_fixed).into()
            }
        }

        impl<T: ToFixed> TryFrom<mint::$name<T>> for Vec3 {
            type Error = Error;

            fn try_from(mint::$name { x, y, z }: mint::$name<T>) -> Result<Self, Error> {
                Ok(Self::new(
                    to_real(x, "x")?,
                    to_real(y, "y")?,
                    to_real(z, "z")?,
                ))
            }
        }
    };
}

vector!(Vector3);
vector!(Point3);

impl<T: FromFixed> From<Quat> for mint::Quaternion<T> {
    fn from(Quat { x, y, z, w }: Quat) -> Self {
        Self {
            v: Vec3::new(x, y, z).into(),
            s: T::saturating_from_fixed(w),
        }
    }
}

impl<T: ToFixed> TryFrom<mint::Quaternion<T>> for Quat {
    type Error = Error;

    fn try_from(mint::Quaternion { v, s }: mint::Quaternion<T>) -> Result<Self, Error> {
        let Vec3 { x, y, z } = v.try_into()?;
        Ok(Self::new(x, y, z, to_real(s, "w")?))
    }
}
