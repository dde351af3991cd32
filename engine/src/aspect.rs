//! The shape of the picture, which framed shots are composed for.

use crate::World;

struct Aspect(f32);

impl World {
    /// The picture's width over its height. It is 16:9 until it is set.
    pub fn aspect(&self) -> f32 {
        self.resource::<Aspect>().map_or(16.0 / 9.0, |it| it.0)
    }

    /// Sets the [`aspect`](Self::aspect) from the picture's size. The window and exports do so.
    pub fn set_picture_size(&mut self, [width, height]: [u32; 2]) {
        let aspect = (width as f32 / height as f32).clamp(0.1, 10.0);
        if width > 0 && height > 0 && aspect != self.aspect() {
            self.insert_resource(Aspect(aspect));
        }
    }
}
