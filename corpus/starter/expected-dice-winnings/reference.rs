fn expected_dice_winnings(faces: Vec<i64>, rolls: i64, fee: i64) -> f64 {
    const NO_ROLL: usize = 21;
    // worth[pot][last] is the value of the game when `last` was the number just rolled.
    let mut worth: Vec<Vec<f64>> = (0..=20 * rolls)
        .map(|pot| vec![pot as f64; NO_ROLL + 1])
        .collect();
    for made in (0..rolls as usize).rev() {
        let later = worth.clone();
        for pot in 0..=20 * made {
            for last in 0..=NO_ROLL {
                let onward: f64 = faces
                    .iter()
                    .map(|&face| face as usize)
                    .filter(|&face| face != last)
                    .map(|face| later[pot + face][face])
                    .sum();
                worth[pot][last] = (onward / faces.len() as f64 - fee as f64).max(pot as f64);
            }
        }
    }
    worth[0][NO_ROLL]
}
