//! The materials that triangles and cells name by a byte: 0 for the body's own, then from 1.

use super::bytes::{self, read};
use crate::limits::{self, MATERIALS};
use crate::material::Finish;
use crate::{Error, GeometryError, Material};

#[derive(Clone, Copy)]
pub(super) struct Palette<'a>(pub &'a [u8]);

impl Palette<'_> {
    pub const fn bytes_for(materials: usize) -> usize {
        materials.saturating_mul(size_of::<Finish>())
    }

    pub fn validate(materials: &[Material]) -> Result<(), Error> {
        limits::check_count("materials", materials.len(), MATERIALS)?;
        materials.iter().try_for_each(Material::validate)
    }

    pub fn write(materials: &[Material], out: &mut [u8]) {
        for (index, &material) in (0..).zip(materials) {
            bytes::write(out, index, &Finish::new(material));
        }
    }

    pub fn len(self) -> usize {
        self.0.len() / size_of::<Finish>()
    }

    pub fn check(self) -> Result<(), Error> {
        (0..self.len() as u32)
            .try_for_each(|index| read::<Finish>(self.0, index).material().validate())
    }

    pub fn check_number(number: u8, materials: usize) -> Result<(), Error> {
        if usize::from(number) <= materials {
            Ok(())
        } else {
            Err(GeometryError::NoSuchMaterial(number).into())
        }
    }

    #[inline]
    pub fn get(self, number: u8) -> Option<Finish> {
        let index = number.checked_sub(1)?;
        (usize::from(index) < self.len()).then(|| read(self.0, index.into()))
    }
}
